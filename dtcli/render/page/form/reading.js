// Typed values, read as io/values reads them. `spelling` holds the patterns that it shares with that code.

const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const CLOCK = /^(?:(\d+) days?,? )?(-?)(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([ap])m)?$/;

// NaN if the value is missing, and null if it can't be read.
export function valueOf(field, spelling) {
  const [control, time] = field.controls;
  if (control.validity.badInput || time?.validity.badInput) return null;
  if (field.kind === "date") return control.valueAsNumber + (time.valueAsNumber || 0);
  const text = control.value.normalize("NFKC").replaceAll("\u2212", "-").replaceAll("\u2019", "'").trim();
  if (field.kind === "nominal") return text === "" ? NaN : Number(text);
  if (text === "" || spelling.missing.includes(text.toLowerCase()) || field.missing.includes(text)) return NaN;
  return field.kind === "time" ? secondsOf(text, field) : numberOf(text, field, spelling);
}

export function exampleOf({ kind, percent, decimalComma }) {
  if (kind === "date") return "a whole date, and any time in full";
  if (kind === "time") return "a time such as 8:25:00";
  if (percent) return "a percentage with its sign, such as 20%";
  return decimalComma ? "a number that reads only one way, such as 1200 or 1,2" : "a number such as 1234.5";
}

function secondsOf(text, { minutesFirst }) {
  const clock = CLOCK.exec(text.toLowerCase().replace(/^(\d\d?) ?([ap]m)$/, "$1:00$2"));
  if (!clock) return null;
  const [, days = 0, sign, first, second, third, fraction = "", half] = clock;
  const isShort = !third && !half && (fraction || minutesFirst);
  const [hours, minutes, seconds] = (isShort ? [0, first, second] : [first, second, third ?? 0]).map(Number);
  if (half && hours > 12) return null;
  const hour = half ? (hours % 12) + (half === "p" ? 12 : 0) : hours;
  return Number(`${sign}${3600 * hour + 60 * minutes + seconds}${fraction}`) + 86400 * days;
}

function numberOf(text, { percent, missing, decimalComma }, spelling) {
  const power = spelling.powers[text.at(-1)] ?? "", amount = power ? text.slice(0, -1).trimEnd() : text;
  const readings = (decimalComma ? [".", ","] : ["."]).map((mark) => plainDigits(amount, mark, spelling));
  const numbers = new Set(readings.filter(Boolean).map((digits) => Number(digits + power)));
  if (numbers.size !== 1) return null; // 1,200 has two readings
  const [number] = numbers;
  if (missing.includes(number)) return NaN;
  const lacksSign = percent && !text.endsWith("%") && Math.abs(number) > 1; // 20 would be 2000%
  return Number.isFinite(number) && !lacksSign ? number : null;
}

// As plain_digits in numbers.py: "$5,000" gives "5000", and "20%" gives "20e-2".
function plainDigits(text, mark, { currencies, grouped, zero }) {
  const whole = (pattern, given) => new RegExp(`^(?:${pattern})$`).exec(given);
  if (whole(zero, text)) return "0";
  if (whole(`\\((?=.*[.${currencies}]).*\\)`, text)) text = `-${text.slice(1, -1)}`; // an accountant's negative
  else if (text.endsWith("-") && text.includes(".")) text = `-${text.slice(0, -1)}`;
  const parts = whole(`([-+]?)[${currencies}]? ?([-+]?[\\d.,][\\d.,' ]*(?:[eE][-+]?\\d+)?) ?([%${currencies}]?)`, text);
  if (!parts) return null;
  let digits = parts[1] + parts[2].trimEnd();
  const separator = whole(grouped[mark], digits)?.[1];
  if (separator) digits = digits.replaceAll(separator, "");
  if (mark === ",") digits = digits.replaceAll(".", "!").replaceAll(",", ".");
  if (!PLAIN_NUMBER.test(digits)) return null;
  return parts[3] === "%" && !/e/i.test(digits) ? `${digits}e-2` : digits;
}
