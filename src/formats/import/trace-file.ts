/** The files that are picked out of a folder. A file that is named outright may have any ending. */
export const TRACE_FILE = /\.(json|jsonl|traj|gz)$/i;
