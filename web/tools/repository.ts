import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const WEB = fileURLToPath(new URL("..", import.meta.url));

export const inRepository = (path: string) => join(WEB, "..", path);

export const readText = (path: string) => readFileSync(inRepository(path), "utf8");
