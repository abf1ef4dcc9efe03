import { byId, setText } from "../dom";
import { gettext } from "../i18n";

const placeOf = (photos: readonly string[], index: number) =>
  gettext("Photo %(number)s of %(total)s", { number: index + 1, total: photos.length });

export const photoOf = (photos: readonly string[], index: number): HTMLImageElement =>
  Object.assign(new Image(), { src: photos[index], alt: placeOf(photos, index) });

/** A ground photo over the whole screen. A tap on it goes closer, to that spot. */
export class PhotoDialog {
  private readonly dialog = byId<HTMLDialogElement>("photo");
  private readonly frame = byId("photo-frame");
  private photos: readonly string[] = [];
  private index = 0;

  constructor() {
    const steps = { "photo-previous": -1, "photo-next": 1 };
    for (const [id, by] of Object.entries(steps)) byId(id).addEventListener("click", () => this.step(by));
    this.frame.addEventListener("click", (event) => this.zoom(event));
    this.dialog.addEventListener("keydown", ({ key }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (by && !this.frame.classList.contains("closer")) this.step(by);
    });
  }

  open(photos: readonly string[], index: number): void {
    if (!photos.length) return;
    [this.photos, this.index] = [photos, index];
    for (const id of ["photo-previous", "photo-next"]) byId(id).hidden = photos.length < 2;
    this.step(0);
    this.dialog.showModal();
  }

  private step(by: number): void {
    this.index = (this.index + by + this.photos.length) % this.photos.length;
    this.frame.classList.remove("closer");
    this.frame.replaceChildren(photoOf(this.photos, this.index));
    setText(byId("photo-title"), placeOf(this.photos, this.index));
  }

  private zoom({ offsetX, offsetY }: MouseEvent): void {
    const { frame } = this;
    if (!frame.classList.toggle("closer")) return;
    const scale = frame.scrollWidth / frame.clientWidth;
    frame.scrollTo(offsetX * scale - frame.clientWidth / 2, offsetY * scale - frame.clientHeight / 2);
  }
}
