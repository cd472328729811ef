// The page's one HTML file. The bundler writes it, and so does the page when it saves a copy of itself.

/** Data that travels inside the file. `shared` is a link's fragment; the others are gzipped, in base64. */
export const BLOCKS = ["shared", "wasm", "examples", "rulebook", "licences"] as const;
export type Block = (typeof BLOCKS)[number];

export interface Parts {
  /** As HTML. */
  title: string;
  /** As HTML: what is shown until the script has started, and where scripts are turned off. */
  placeholder: string;
  policy: string;
  style: string;
  script: string;
  blocks: Record<Block, string>;
}

export function pageHtml({ title, placeholder, policy, style, script, blocks }: Parts): string {
  const data = BLOCKS.map((name) => `<script type="text/plain" id="${name}">${blocks[name]}</script>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta id="policy" http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style id="style">${style}</style>
</head>
<body>
<div id="app">${placeholder}</div>
${data.join("\n")}
<script id="script">${script}</script>
</body>
</html>
`;
}

/** The bars of a bell curve. */
export const MARK = "M1 22v-5h3.6v5zM5.6 22V10h3.6v12zM10.2 22V2h3.6v20zM14.8 22V10h3.6v12zM19.4 22v-5H23v5z";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#1a86c8" d="${MARK}"/></svg>`;
