import { atif } from "./atif.ts";
import type { Format } from "./format.ts";
import { MESSAGE_FORMATS } from "./messages/formats.ts";
import { SPAN_FORMATS } from "./spans/formats.ts";

/** Other tools' formats, in the order that they are tried. */
export const FORMATS: Format[] = [atif, ...SPAN_FORMATS, ...MESSAGE_FORMATS];
