// SVG is only ever shown as an image, in which nothing can run or be fetched.

import { type Bytes, toBase64, toBytes } from "./bytes.ts";

export const svgAddress = (svg: string) => `data:image/svg+xml;base64,${toBase64(toBytes(svg))}`;

/** With twice as many pixels each way, as the command draws it. */
export async function toPng(svg: string): Promise<Bytes> {
  const image = Object.assign(new Image(), { src: svgAddress(svg) });
  await image.decode();
  const [width, height] = [2 * image.naturalWidth, 2 * image.naturalHeight];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!png) throw new Error("This browser cannot make so large a PNG. Download the SVG instead.");
  return new Uint8Array(await png.arrayBuffer());
}
