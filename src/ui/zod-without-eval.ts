import { config } from "zod";

// Zod would try out `eval` to compile its schemas, which the content security policy forbids and reports.
config({ jitless: true });
