// How numbers are written.

const NONE = "–";

function writer(options) {
  const { format } = new Intl.NumberFormat("en", options);
  return (number) => (number === null || number === undefined ? NONE : format(number));
}

export const count = writer({ maximumFractionDigits: 2 });
export const percent = writer({ style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const ratio = writer({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
export const amount = writer({ maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" });
export const amountTick = writer({ notation: "compact", maximumSignificantDigits: 4 });
export const percentTick = writer({ style: "percent", maximumSignificantDigits: 3 });

export const counted = (number, one, many) => `${count(number)} ${number === 1 ? one : many}`;
