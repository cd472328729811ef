// What this file carries besides its script.

import { fromBase64, gunzip } from "../browser/bytes.ts";
import { BLOCKS, type Block, type Parts } from "./html.ts";

const textOf = (id: string) => document.getElementById(id)?.textContent ?? "";

/** The link that this copy of the page was saved with, or nothing. */
export const savedLink = textOf("shared");

export const unpack = (block: Block) => gunzip(fromBase64(textOf(block)));

export const unpackText = async (block: Block) => new TextDecoder().decode(await unpack(block));

/** Only what the bundler wrote, and nothing that the browser or its extensions have added since. */
export function ownParts(): Omit<Parts, "title" | "placeholder"> {
  return {
    policy: document.getElementById("policy")?.getAttribute("content") ?? "",
    style: textOf("style"),
    script: textOf("script"),
    blocks: Object.fromEntries(BLOCKS.map((name) => [name, textOf(name)])) as Parts["blocks"],
  };
}
