// The screen that the address asks for, and what surrounds it.

import { useEffect, useState } from "preact/hooks";
import { savedLink } from "./page/contents.ts";
import { type Route, routeOf } from "./page/route.ts";
import { About } from "./screens/about.tsx";
import { Gallery } from "./screens/gallery.tsx";
import { MyWork } from "./screens/my-work.tsx";
import { OpenExample, OpenWork } from "./screens/open.tsx";
import { useOpener } from "./screens/opener.tsx";
import { Reader } from "./screens/reader.tsx";
import { QuickRoll } from "./screens/roll.tsx";
import { DropZone } from "./widgets/drop-zone.tsx";
import { Masthead } from "./widgets/masthead.tsx";
import { Notices } from "./widgets/notices.tsx";
import { StorageWarning } from "./widgets/storage-warning.tsx";

const currentRoute = () => routeOf(location.hash.slice(1) || savedLink);

export function App() {
  // Each visit starts its screen afresh. A screen that only rewrites its own address is not a new visit.
  const [{ route, visit }, setPlace] = useState(() => ({ route: currentRoute(), visit: 0 }));
  useEffect(() => {
    const go = () => setPlace(({ visit }) => ({ route: currentRoute(), visit: visit + 1 }));
    addEventListener("hashchange", go);
    return () => removeEventListener("hashchange", go);
  }, []);
  useEffect(() => {
    if (visit === 0) return;
    scrollTo(0, 0);
    // The link that had the focus is gone, so the keyboard goes on from the new screen.
    const main = document.querySelector("main");
    if (!main?.contains(document.activeElement)) main?.focus({ preventScroll: true });
  }, [visit]);

  const opener = useOpener();
  const isEditing = route.screen === "example" || route.screen === "work";
  return (
    <>
      {route.screen !== "link" && <Masthead screen={route.screen} />}
      <StorageWarning />
      <main key={visit} tabIndex={-1}>
        <Screen route={route} onFiles={opener.open} />
      </main>
      {!isEditing && <DropZone label="Drop an analysis to open it" onFiles={opener.open} />}
      {opener.question}
      <Notices />
    </>
  );
}

function Screen({ route, onFiles }: { route: Route; onFiles: (files: File[]) => unknown }) {
  switch (route.screen) {
    case "roll":
      return <QuickRoll given={route.text} />;
    case "gallery":
      return <Gallery />;
    case "example":
      return <OpenExample id={route.id} />;
    case "my-work":
      return <MyWork onFiles={onFiles} />;
    case "work":
      return <OpenWork id={route.id} />;
    case "link":
      return <Reader fragment={route.fragment} />;
    case "about":
      return <About />;
  }
}
