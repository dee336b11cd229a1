// Stands in for BAT's helper of this name, so that the ct-exec skill can report to a tower outside BAT.
// Refusing the question flags makes the skill ask in its ticket instead.
import { spawnSync } from "node:child_process";

const QUESTION_FLAGS = ["--ask", "--wait-answer", "--cancel-question"];
const FLAGS_WITH_A_VALUE = ["--source", "--target"];

const given = process.argv.slice(2);
if (given.some((word) => QUESTION_FLAGS.includes(word))) {
  console.error("There is no question channel outside BAT. Ask in the ticket, then send a plain message.");
  process.exit(1);
}

const message = given
  .filter((word, index) => !word.startsWith("--") && !FLAGS_WITH_A_VALUE.includes(given[index - 1]))
  .join(" ");
if (!message) {
  console.error("Usage: bat-notify.mjs [--source ID] [--target ID] [--submit] MESSAGE");
  process.exit(1);
}

const sent = spawnSync("tower-tui", ["notify", message], { stdio: ["ignore", "ignore", "inherit"] });
if (sent.status !== 0) {
  console.error(`tower-tui notify failed: ${sent.error?.message ?? `exit code ${sent.status}`}`);
  process.exit(1);
}
console.log(`✓ Notified tower-tui: ${message}`);
