// Figures as `tabia.text` prints them, so that the page agrees with the terminal to the last digit.

const MISSING = "–";

function points(fraction, signed = false) {
  if (fraction == null) return MISSING;
  // Rounded half up, after ten decimals: a sum that falls a hair short of a half must not round down.
  const tenths = Math.round(Number((Math.abs(fraction) * 1000).toFixed(9)));
  const sign = tenths === 0 ? "" : fraction < 0 ? "−" : signed ? "+" : "";
  return sign + (tenths / 10).toFixed(1);
}

function significant(value, signed = false) {
  if (value == null) return MISSING;
  const size = Math.abs(value) * (1 + 1e-12); // a half rounds up
  const digits = size.toLocaleString("en", size >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
  return (value < 0 ? "−" : signed && value > 0 ? "+" : "") + digits;
}

/** A measure's figures, given its row of `scales` in report.json. */
function printer({ graded, unit }) {
  const figure = graded ? significant : points;
  return {
    figure,
    level: (value) => (value == null ? MISSING : graded ? `${figure(value)} ${unit}`.trim() : `${figure(value)}%`),
    span: (interval, signed) => (interval ? interval.map((limit) => figure(limit, signed)).join(" to ") : "no interval"),
  };
}
