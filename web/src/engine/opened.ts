// A project as workers are sent it, with as much of its run as is finished.

import type { Bytes } from "./messages.ts";
import type { Hand } from "./pool.ts";
import type { Project } from "./protocol.ts";
import type { Control, Listing } from "./records.ts";

export class Opened {
  readonly listing: Listing;
  readonly contents: Uint8Array[];
  /** Known once a worker has read it. */
  controls: Control[] = [];
  /** The entries of the parts that are finished. */
  readonly finished: Bytes[] = [];
  /** Whether a run has found all that workers can. */
  isRun = false;
  /** How many of `finished` each worker has been sent. */
  readonly #taught = new WeakMap<Hand, number>();

  constructor({ name, files, set = {} }: Project) {
    this.listing = { name, paths: Object.keys(files), set: Object.entries(set) };
    // A view would take its whole buffer to each worker.
    const bytes = (file: Uint8Array | string) =>
      typeof file === "string" ? new TextEncoder().encode(file) : file.slice();
    this.contents = Object.values(files).map(bytes);
  }

  isSameAs(other: Opened): boolean {
    const isSame = (own: Uint8Array, place: number) => {
      const theirs = other.contents[place];
      return own.length === theirs?.length && own.every((byte, index) => byte === theirs[index]);
    };
    return JSON.stringify(this.listing) === JSON.stringify(other.listing) && this.contents.every(isSame);
  }

  /** Has a worker read it, unless it already has. */
  async openIn(hand: Hand, signal: AbortSignal): Promise<void> {
    if (hand.holds !== this) {
      hand.holds = undefined;
      this.#taught.delete(hand);
      this.controls = (await hand.ask({ open: { project: this.listing } }, this.contents, signal)).value;
      hand.holds = this;
    }
  }

  /** Sends a worker the finished parts that it lacks. */
  async teach(hand: Hand, signal: AbortSignal): Promise<void> {
    const [known, all] = [this.#taught.get(hand) ?? 0, this.finished.length];
    if (known < all) await hand.ask("learn", this.finished.slice(known), signal);
    this.#taught.set(hand, all);
  }
}
