/** What the inspector shows only on request, which loads as one piece. */
export { Difference } from "../../kit/Difference.tsx";
export { Record } from "./Record.tsx";
export { Result } from "./Result.tsx";
export { Sent } from "./Sent.tsx";
