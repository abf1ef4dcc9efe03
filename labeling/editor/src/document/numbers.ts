/** Grades that are numbers, as people type and read them. */
import type { Quantity } from "../hub/protocol";
import { gettext } from "../i18n";

/** As the hub has it. */
const LARGEST = 1e15;

export type Reading = { value: number } | { fault: string };

const fits = ({ least, most }: Quantity, value: number) =>
  value >= (least ?? -LARGEST) && value <= (most ?? LARGEST);

const language = () => globalThis.document?.documentElement.lang;

/** The decimal mark of the page's language. */
export const decimalMark = (): string => (0.5).toLocaleString(language())[1];

export const written = (value: number): string => String(value).replace(".", decimalMark());

export const percent = (share: number): string => share.toLocaleString(language(), { style: "percent" });

export const withUnit = ({ unit }: Quantity, value: number): string => `${written(value)} ${unit}`.trim();

export function limitsOf({ least, most }: Quantity): string {
  if (least !== null && most !== null)
    return gettext("From %(least)s to %(most)s", { least: written(least), most: written(most) });
  if (least !== null) return gettext("%(least)s or more", { least: written(least) });
  return most === null ? "" : gettext("%(most)s or less", { most: written(most) });
}

/** Either mark is taken for the decimal one, unless it is not the reader's own and could part thousands. */
export function numberIn(typed: string, quantity: Quantity, mark = decimalMark()): Reading {
  const text = typed.replace(quantity.unit, "").replace("−", "-").trim();
  const plain = text.replace(/(\d)\s(?=\d{3}(?!\d))/g, "$1");
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(plain))
    return { fault: gettext("Type a number, such as %(example)s.", { example: `12${mark}5` }) };
  const [value, grouped] = [".", ""].map((point) => Number(plain.replace(/[.,]/, point)) + 0);
  if (/^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(plain) && !plain.includes(mark) && fits(quantity, grouped)) {
    const ways = { whole: grouped, decimal: plain.replace(/[.,]/, mark) };
    return { fault: gettext("Type %(whole)s or %(decimal)s, whichever you mean.", ways) };
  }
  if (fits(quantity, value)) return { value };
  return { fault: `${gettext("That is out of range.")} ${limitsOf(quantity)}`.trim() };
}
