/** Nothing, where the browser is set to forbid it. */
export function storage(): Storage | undefined {
  try {
    return localStorage ?? undefined;
  } catch {
    return undefined;
  }
}
