// Pages carry this as it is, so that building needs only Rust: its types must all be inferred.
// Each button holds the text that it copies or saves; an empty one takes the file below it, or the table above it as HTML.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const file = target.closest("details")?.querySelector("pre");
  const table = target.closest(".table")?.querySelector(".scroll");
  const text = target.value || (file ? `${file.textContent}\n` : (table?.innerHTML.trim() ?? ""));
  if (target.dataset.file) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: target.dataset.file.split("/").pop() }).click();
    return;
  }
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  target.after(field);
  field.select();
  // Where copying is refused, the text stays on show, selected.
  if (!document.execCommand("copy")) return;
  field.remove();
  target.focus();
  target.dataset.label ??= target.textContent;
  const { label } = target.dataset;
  target.textContent = "Copied";
  setTimeout(() => target.replaceChildren(label), 1200);
});
