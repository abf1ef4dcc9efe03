/** A button marked `data-menu` opens the element that it controls. The stylesheet says at which sizes. */

const openers = () => document.querySelectorAll<HTMLElement>("[data-menu]");

export function closeMenus(except?: HTMLElement): void {
  for (const opener of openers()) if (opener !== except) opener.ariaExpanded = "false";
}

export function connectMenus(): void {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || target.closest(".stays-open")) return;
    const opener = target.closest<HTMLElement>("[data-menu]") ?? undefined;
    closeMenus(opener);
    if (opener) opener.ariaExpanded = String(opener.ariaExpanded !== "true");
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
}
