/** Django's translation catalog, which the page loads first. Unit tests have none, and get English. */
const catalog = globalThis as {
  gettext?(text: string): string;
  ngettext?(one: string, many: string, count: number): string;
};

type Values = Record<string, string | number>;

const filled = (text: string, values: Values) =>
  text.replace(/%\((\w+)\)s/g, (_, name: string) => String(values[name]));

export function gettext(text: string, values: Values = {}): string {
  return filled(catalog.gettext?.(text) ?? text, values);
}

/** Either text may hold `%(count)s`. */
export function ngettext(one: string, many: string, count: number, values: Values = {}): string {
  return filled(catalog.ngettext?.(one, many, count) ?? (count === 1 ? one : many), { count, ...values });
}
