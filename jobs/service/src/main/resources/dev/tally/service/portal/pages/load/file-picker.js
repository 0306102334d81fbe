/** The two ways to give a file: the system's dialog, and a drop anywhere on the page. */
import { h } from "../kit/dom.js";

/** @param {(files: File[], hasFolder: boolean) => void} take @param {AbortSignal} signal */
export function filePicker(take, signal) {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again, once it is mended, would be no change.
    input.value = "";
    if (files.length > 0) take(files, false);
  });

  /** @param {boolean} on */
  const light = (on) => document.body.classList.toggle("load-dragging", on);

  /** Dragged text is left to the fields. @param {DragEvent} event */
  function claim(event) {
    const hasFiles = event.dataTransfer?.types.includes("Files") ?? false;
    if (hasFiles) event.preventDefault();
    return hasFiles;
  }

  /** @param {DragEvent} event */
  function drop(event) {
    light(false);
    if (!claim(event) || !event.dataTransfer) return;
    const { files, items } = event.dataTransfer;
    const hasFolder = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    take([...files], hasFolder);
  }

  addEventListener("dragover", (event) => light(claim(event)), { signal });
  addEventListener("dragleave", (event) => event.relatedTarget || light(false), { signal });
  addEventListener("drop", drop, { signal });
  signal.addEventListener("abort", () => light(false));
  return { input, open: () => input.click() };
}
