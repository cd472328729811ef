// One instance of the WebAssembly. `web/wasm/src/lib.rs` is the other end.

import { outOfMemory, panicked, tooDeep } from "./faults.ts";
import type { Bytes, FromWorker } from "./messages.ts";
import type { Fault, Request } from "./records.ts";

interface Exports {
  memory: WebAssembly.Memory;
  receive(length: number): number;
  answer(): void;
}

export class Library {
  readonly #exports: Exports;
  #sent: Bytes[] = [];
  #panic?: string;

  constructor(module: WebAssembly.Module) {
    const host = {
      send: (start: number, length: number) => this.#sent.push(this.#view(start, length).slice()),
      panicked: (start: number, length: number) => {
        this.#panic = new TextDecoder().decode(this.#view(start, length));
      },
      now: () => performance.now(),
    };
    const imports: Record<string, WebAssembly.ModuleImports> = { host };
    // Plotters links wasm-bindgen, to measure text in a document. The library measures its own.
    for (const { module: from, name } of WebAssembly.Module.imports(module).filter((it) => it.module !== "host")) {
      imports[from] = { ...imports[from], [name]: () => neverCalled(name) };
    }
    this.#exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
  }

  ask(request: Request, attached: readonly Uint8Array[]): FromWorker {
    try {
      for (const bytes of [new TextEncoder().encode(JSON.stringify(request, wellFormed)), ...attached]) {
        this.#view(this.#exports.receive(bytes.length), bytes.length).set(bytes);
      }
      this.#exports.answer();
      const [json, ...rest] = this.#sent.splice(0);
      const outcome = JSON.parse(new TextDecoder().decode(json));
      return { outcome, attached: rest, isBroken: false, memory: this.#exports.memory.buffer.byteLength };
    } catch (error) {
      return { outcome: { ok: false, fault: this.#explain(error) }, attached: [], isBroken: true, memory: 0 };
    }
  }

  #view(start: number, length: number): Bytes {
    return new Uint8Array(this.#exports.memory.buffer, start >>> 0, length >>> 0);
  }

  #explain(error: unknown): Fault {
    const panic = this.#panic;
    if (panic !== undefined) return /capacity overflow/.test(panic) ? outOfMemory(panic) : panicked(panic);
    const sign = `the browser said "${error}"`;
    // The browser's stack, in the words of Chromium and Safari, and of Firefox; or the library's own.
    if (/call stack|too much recursion|out of bounds/i.test(sign)) return tooDeep(sign);
    // Rust aborts without a panic only when an allocation fails.
    return /unreachable/i.test(sign) || error instanceof RangeError ? outOfMemory(sign) : panicked(sign);
  }
}

/** Half of a surrogate pair, which an editor can leave behind, is no character to Rust. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

function neverCalled(name: string): never {
  throw new Error(`${name} was called`);
}
