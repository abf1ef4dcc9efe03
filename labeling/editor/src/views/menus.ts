/** A button marked `data-menu` opens the element that it controls. The stylesheet says at which sizes. */
import { byId } from "../dom";

function setOpen(opener: HTMLElement, isOpen: boolean): void {
  opener.setAttribute("aria-expanded", String(isOpen));
  byId(opener.getAttribute("aria-controls") ?? "").classList.toggle("open", isOpen);
}

export function closeMenus(except?: HTMLElement): void {
  for (const opener of document.querySelectorAll<HTMLElement>("[data-menu]")) {
    if (opener !== except) setOpen(opener, false);
  }
}

export function connectMenus(): void {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || target.closest(".stays-open, summary")) return;
    const opener = target.closest<HTMLElement>("[data-menu]") ?? undefined;
    closeMenus(opener);
    if (opener) setOpen(opener, opener.getAttribute("aria-expanded") !== "true");
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
}
