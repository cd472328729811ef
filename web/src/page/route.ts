// Every screen has an address, in the fragment, which a browser never sends anywhere.

import { isLink } from "../project/link.ts";

export type Route =
  | { screen: "roll"; text?: string }
  | { screen: "gallery" | "my-work" | "about" }
  | { screen: "example" | "work"; id: string }
  | { screen: "link"; fragment: string };

export function routeOf(fragment: string): Route {
  if (isLink(fragment)) return { screen: "link", fragment };
  const [screen, ...rest] = fragment.split("/");
  const detail = rest.join("/");
  switch (screen) {
    case "gallery":
    case "my-work":
    case "about":
      return { screen };
    case "example":
    case "work":
      return { screen, id: detail };
    case "roll":
      return { screen, text: new URLSearchParams(`text=${detail}`).get("text") || undefined };
    default:
      return { screen: "roll" };
  }
}

export function addressOf(route: Route): string {
  if ("fragment" in route) return `#${route.fragment}`;
  if ("id" in route) return `#${route.screen}/${route.id}`;
  if ("text" in route && route.text) return `#roll/${new URLSearchParams({ "": route.text }).toString().slice(1)}`;
  return `#${route.screen}`;
}

export function goTo(route: Route) {
  location.hash = addressOf(route);
}

/** Makes a reload come back to `route`, without leaving the screen. */
export function rewriteAddress(route: Route) {
  if (location.hash !== addressOf(route)) history.replaceState(null, "", addressOf(route));
}

/** Whether the page was opened from the user's own disk, where nobody else can follow a link to it. */
export const isOnDisk = location.protocol === "file:";

/** The address to give to others. A path on the user's disk is no use to them, and may hold the user's name. */
export const publicAddress = (route: Route) =>
  (isOnDisk ? "oddsmith.html" : location.origin + location.pathname) + addressOf(route);
