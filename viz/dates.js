// Times are microseconds since 1970 on the store's own clock, so they are read here as if they were in UTC.

export const DAY = 86400e6;

const DATE = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?)?)?|-Q([1-4])|-W(\d\d))?$/;
const LENGTH_OF = { year: 4, month: 7, day: 10 };
const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

export const midnight = (year, month = 1, day = 1) => new Date(0).setUTCFullYear(year, month - 1, day) * 1000;

export const asDate = (time) => new Date(Math.floor(time / 1000));

export const monthName = (time) => MONTHS[asDate(time).getUTCMonth()];

export function written(time, unit = "day") {
  const within = Math.min(Math.max(time, midnight(1)), midnight(9999, 12, 31));
  return asDate(within).toISOString().slice(0, LENGTH_OF[unit]);
}

export const clockTime = (time) => asDate(time).toISOString().slice(11, 16);

/** The half-open period that a date names, or null. That of an instant ends as it starts. */
export function periodOf(text, now) {
  if (text === "now") return { start: now, end: now, unit: "instant" };
  const [, year, month, day, hour, minute, second, quarter, week] = (DATE.exec(text) ?? []).map(Number);
  if (!year || month === 0 || day === 0 || week === 0) return null;
  if (hour > 23 || minute > 59 || second >= 60) return null;
  if (quarter) {
    return { start: midnight(year, quarter * 3 - 2), end: midnight(year, quarter * 3 + 1), unit: "quarter" };
  }
  if (week) {
    const monday = 4 - ((asDate(midnight(year, 1, 4)).getUTCDay() + 6) % 7) + (week - 1) * 7;
    if (midnight(year, 1, monday + 3) >= midnight(year + 1)) return null;
    return { start: midnight(year, 1, monday), end: midnight(year, 1, monday + 7), unit: "week" };
  }
  if (!month) return { start: midnight(year), end: midnight(year + 1), unit: "year" };
  const start = midnight(year, month, day || 1);
  if (!text.startsWith(written(start, day ? "day" : "month"))) return null;
  if (!day) return { start, end: midnight(year, month + 1), unit: "month" };
  if (Number.isNaN(hour)) return { start, end: start + DAY, unit: "day" };
  const instant = start + Math.round((hour * 3600 + minute * 60 + (second || 0)) * 1e6);
  return { start: instant, end: instant, unit: "instant" };
}

/** The time is in the period or before it. */
export const isBy = (time, period) => time < period.end || time <= period.start;

export const isIn = (time, period) => time >= period.start && isBy(time, period);

export const isTrueIn = (fact, period) => isBy(fact.from, period) && fact.to > period.start;

export function inWords(text, period) {
  const date = asDate(period.start);
  const month = `${monthName(period.start)} ${date.getUTCFullYear()}`;
  const day = `${date.getUTCDate()} ${month}`;
  return { month, day, instant: `${day}, ${clockTime(period.start)}` }[period.unit] ?? text;
}
