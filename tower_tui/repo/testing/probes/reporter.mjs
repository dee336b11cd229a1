// A reporter for `node --test`. Node's JUnit leaves out a parent test's own failure and, before version 22, the files.
import { fileURLToPath } from "node:url";

export default async function* report(events) {
  const cases = [];
  const names = []; // of the test that is being reported, and of those around it
  for await (const { type, data } of events) {
    if (type === "test:start") names.splice(data.nesting, names.length, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const error = data.details?.error;
    const isOnlyAGroup = error ? error.failureType === "subtestsFailed" : data.details?.type === "suite";
    const isSkipped = Boolean(data.skip || data.todo);
    if (isOnlyAGroup && !isSkipped) continue;
    const file = data.file?.startsWith("file:") ? fileURLToPath(data.file) : (data.file ?? "");
    const isWholeFile = data.nesting === 0 && file.endsWith(data.name) && /\.[cm]?[jt]sx?$/.test(data.name);
    const cause = error?.cause ?? error;
    cases.push({
      file,
      name: isWholeFile ? "" : [...names.slice(0, data.nesting), data.name].join(" > "),
      outcome: isSkipped ? "skipped" : error ? "failed" : "passed",
      message: String(cause?.stack ?? cause?.message ?? cause ?? ""),
      did_not_load: isWholeFile && Boolean(error),
    });
  }
  yield JSON.stringify({ cases, stopped: false });
}
