import { EvaluationError } from '../../../eval/call.js';
import { Decimal, numberValue, type Value } from '../../../model/value.js';
import { type FunctionTable, fixed, textResult } from './define.js';
import { toText } from './scalars.js';

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))$/;
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
const SECONDS_IN = new Map(Object.entries({ ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 }));
const LONGEST_DURATION = 2 ** 63 / 1e9;
const DATE_TOKEN = /''|'((?:[^']|'')*)('?)|([a-zA-Z])\3*/g;

interface Time {
  /** Since 1970. */
  readonly seconds: Decimal;
  readonly offsetMinutes: number;
}

export const TIME_FUNCTIONS: FunctionTable = {
  formatdate: fixed([toText, toTime], (spec, time) => textResult(formatTime(spec, time))),
  timeadd: fixed([toTime, toDuration], (time, duration) =>
    textResult(timeText({ ...time, seconds: time.seconds.plus(duration) })),
  ),
  timecmp: fixed([toTime, toTime], (a, b) => numberValue(a.seconds.comparedTo(b.seconds))),
};

export function parseTime(text: string): Time | undefined {
  const [, clock, fraction = '', sign, hours = 0, minutes = 0] = RFC_3339.exec(text) ?? [];
  const date = new Date(`${clock}Z`);
  // Date would roll 30 February over into March.
  if (Number.isNaN(date.getTime()) || date.toISOString() !== `${clock}.000Z`) return undefined;
  const offsetMinutes = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return { seconds: new Decimal(`0${fraction}`).plus(date.getTime() / 1000 - offsetMinutes * 60), offsetMinutes };
}

export function timeText(time: Time): string {
  return formatTime("YYYY-MM-DD'T'hh:mm:ssZ", time);
}

function toTime(value: Value): Time {
  const time = parseTime(toText(value));
  if (!time) throw new EvaluationError(`"${toText(value)}" is not an RFC 3339 timestamp`);
  return time;
}

/** In seconds. */
function toDuration(value: Value): Decimal {
  const text = toText(value);
  const unsigned = text.replace(/^[+-]/, '');
  let total = new Decimal(0);
  let read = '';
  for (const [part, amount = 0, unit = ''] of unsigned.matchAll(DURATION_PART)) {
    total = total.plus(new Decimal(amount).times(SECONDS_IN.get(unit) ?? 0));
    read += part;
  }
  const isValid = unsigned === '0' || (read !== '' && read === unsigned && total.lessThan(LONGEST_DURATION));
  if (!isValid) throw new EvaluationError(`"${text}" is not a duration`);
  return text.startsWith('-') ? total.negated() : total;
}

function formatTime(spec: string, time: Time): string {
  const clock = new Date((time.seconds.floor().toNumber() + time.offsetMinutes * 60) * 1000);
  return spec.replace(DATE_TOKEN, (token, literal?: string, closed?: string) => {
    if (token === "''") return "'";
    if (literal !== undefined && !closed) throw new EvaluationError('the date format has an unclosed quote');
    const text = literal?.replaceAll("''", "'") ?? clockField(token, clock) ?? zoneField(token, time.offsetMinutes);
    if (text === undefined) throw new EvaluationError(`"${token}" is not a date format verb`);
    return text;
  });
}

function clockField(token: string, clock: Date): string | undefined {
  const hour = clock.getUTCHours();
  const numbers = new Map([
    ['M', clock.getUTCMonth() + 1],
    ['D', clock.getUTCDate()],
    ['h', hour],
    ['H', hour % 12 || 12],
    ['m', clock.getUTCMinutes()],
    ['s', clock.getUTCSeconds()],
  ]);
  const number = numbers.get(token.charAt(0));
  if (number !== undefined && token.length <= 2) return padded(number, token.length);

  const style = token.length === 3 ? 'short' : 'long';
  switch (token) {
    case 'YY':
      return padded(clock.getUTCFullYear() % 100, 2);
    case 'YYYY':
      return padded(clock.getUTCFullYear(), 4);
    case 'MMM':
    case 'MMMM':
      return clock.toLocaleString('en-US', { month: style, timeZone: 'UTC' });
    case 'EEE':
    case 'EEEE':
      return clock.toLocaleString('en-US', { weekday: style, timeZone: 'UTC' });
    case 'AA':
      return hour < 12 ? 'AM' : 'PM';
    case 'aa':
      return hour < 12 ? 'am' : 'pm';
    default:
      return undefined;
  }
}

function zoneField(token: string, offsetMinutes: number): string | undefined {
  const hours = (offsetMinutes < 0 ? '-' : '+') + padded(Math.floor(Math.abs(offsetMinutes) / 60), 2);
  const minutes = padded(Math.abs(offsetMinutes) % 60, 2);
  switch (token) {
    case 'Z':
      return offsetMinutes === 0 ? 'Z' : `${hours}:${minutes}`;
    case 'ZZZ':
      return offsetMinutes === 0 ? 'UTC' : hours + minutes;
    case 'ZZZZ':
      return hours + minutes;
    case 'ZZZZZ':
      return `${hours}:${minutes}`;
    default:
      return undefined;
  }
}

function padded(number: number, width: number): string {
  return String(number).padStart(width, '0');
}
