import { addressOf } from "../page/route.ts";
import { shelfTrouble } from "../project/shelf.ts";
import { useShelf } from "./hooks.ts";

export function StorageWarning() {
  useShelf();
  const trouble = shelfTrouble();
  if (!trouble) return null;
  return (
    <p class="banner failure" role="alert">
      <strong>Your latest work is not saved.</strong>{" "}
      {trouble === "full" ? "This browser's storage is full." : "This browser does not let the page store anything."}{" "}
      Before you close this tab, download it{trouble === "full" ? ", or delete something else," : ""} under{" "}
      <a href={addressOf({ screen: "my-work" })}>My work</a>.
    </p>
  );
}
