// A project as the fragment of a link: `v1.LENGTH.DATA`. Every later version must open what this one makes.
//
// DATA is LENGTH characters of base64url. They hold, gzipped, a line of JSON (`Header`) and then each file's bytes.

import { type Bytes, fromBase64, gunzip, gzip, toBase64, toBytes } from "../browser/bytes.ts";
import type { Project } from "../engine/protocol.ts";
import { checked, MOST_BYTES, SIZE_LIMIT } from "./project.ts";

interface Header {
  name: string;
  files: [path: string, size: number][];
  set: Record<string, string>;
}

const MOST_HEADER_BYTES = 200_000;
const NEWLINE = 10;

const CUT_OFF = "This link is cut off";
const ASK_AGAIN = "Some forums and chat programs shorten long links. Ask for it again, or for the saved page.";
const DAMAGED = `This link is damaged: part of it was changed on the way. ${ASK_AGAIN}`;

export const isLink = (fragment: string) => /^v(\d|$)/.test(fragment);

export async function toLink(project: Project): Promise<string> {
  const files = Object.entries(checked(project).files).map(([path, content]) => [path, toBytes(content)] as const);
  const header: Header = {
    name: project.name,
    files: files.map(([path, bytes]) => [path, bytes.length]),
    set: project.set ?? {},
  };
  const packed = await gzip([`${JSON.stringify(header)}\n`, ...files.map(([, bytes]) => bytes)]);
  const data = toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `v1.${data.length}.${data}`;
}

/** Rejects with words for the reader. */
export async function fromLink(fragment: string): Promise<Project> {
  const bytes = await unpack(dataOf(fragment));
  if (bytes.length > MOST_BYTES + MOST_HEADER_BYTES) {
    throw new Error(`This link is too large to open. A link can hold up to ${SIZE_LIMIT}.`);
  }
  let at = bytes.subarray(0, MOST_HEADER_BYTES).indexOf(NEWLINE) + 1;
  const { name, files, set } = readHeader(bytes.subarray(0, at));
  const contents = files.map(([path, size]) => {
    at += size;
    return [path, bytes.subarray(at - size, at)] as const;
  });
  if (at !== bytes.length) throw new Error(DAMAGED);
  return checked({ name, files: Object.fromEntries(contents), set });
}

function dataOf(fragment: string): string {
  // An email's line breaks come back as spaces.
  const [version, length, rest] = fragment.replace(/%20|%0[AD]|\s/gi, "").split(".");
  if (version !== "v" && version !== "v1") {
    throw new Error("This link was made by a later version of oddsmith. Open it with that version.");
  }
  if (rest === undefined) throw new Error(`${CUT_OFF}. ${ASK_AGAIN}`);
  const wanted = Number(length);
  if (!Number.isSafeInteger(wanted) || wanted <= 0) throw new Error(DAMAGED);
  // What follows the data, such as the bracket or full stop of a sentence, is not part of the link.
  const data = rest.slice(0, wanted).replace(/[^\w-].*/, "");
  if (data.length < wanted) {
    const [found, all] = [data.length, wanted].map((count) => count.toLocaleString("en"));
    throw new Error(`${CUT_OFF}: only ${found} of its ${all} characters arrived. ${ASK_AGAIN}`);
  }
  return data;
}

async function unpack(data: string): Promise<Bytes> {
  try {
    return await gunzip(fromBase64(data.replaceAll("-", "+").replaceAll("_", "/")), MOST_BYTES + MOST_HEADER_BYTES);
  } catch {
    throw new Error(DAMAGED);
  }
}

function readHeader(line: Bytes): Header {
  const isText = (value: unknown) => typeof value === "string";
  try {
    const { name, files, set }: Header = JSON.parse(new TextDecoder().decode(line));
    const hasFiles = files.every(([path, size]) => isText(path) && Number.isSafeInteger(size) && size >= 0);
    if (isText(name) && hasFiles && Object.values(set).every(isText)) {
      return { name, files, set: { ...set } };
    }
  } catch {
    // Not the shape of a header, as below.
  }
  throw new Error(DAMAGED);
}
