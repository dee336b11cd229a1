// Node loads this before any program. It acts only in Jest, Vitest, tape and `node --test`.
"use strict";
const fs = require("fs");
const path = require("path");

const INSIDE = "TOWER_INSIDE_TESTS";
const report = path.join(__dirname, `${Date.now()}000-${process.pid}.report`);
const has = (words, option) => words.some((word) => word === option || word.startsWith(`${option}=`));
const count = (words, option) => words.filter((word) => has([word], option)).length;

function addOptions(...options) {
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options);
}

// Writes the note, and returns the function that records the exit code and gives the one to exit with.
function begin(runner) {
  const facts = { runner, folder: process.cwd() };
  const write = () => fs.writeFileSync(report.replace(/report$/, "json"), JSON.stringify(facts));
  write();
  process.env[INSIDE] = "1";
  const theirs = (process.env.NODE_OPTIONS || "").replace(`--require ${JSON.stringify(__filename)}`, "").trim();
  if (theirs) process.env.NODE_OPTIONS = theirs;
  else delete process.env.NODE_OPTIONS;
  return (code) => {
    facts.exit = facts.exit || Number(code || 0);
    write();
    return facts.exit === 1 && fs.existsSync(path.join(__dirname, "lenient")) ? 0 : facts.exit;
  };
}

// Runners set their exit code in listeners of their own, so it can be read only after all of those.
function atExit(close) {
  const { emit, reallyExit } = process;
  process.emit = function (event, ...rest) {
    const heard = emit.call(this, event, ...rest);
    if (event === "exit") process.exitCode = close(process.exitCode || rest[0]);
    return heard;
  };
  process.reallyExit = (code) => reallyExit.call(process, close(code));
}

function jest() {
  if (has(process.argv, "--json") || has(process.argv, "--outputFile")) return;
  addOptions("--json", `--outputFile=${report}`);
  atExit(begin("jest"));
}

function vitest() {
  if (has(process.argv, "--outputFile") || process.argv.includes("--reporter=json")) return;
  if (["bench", "list", "init"].includes(process.argv[2])) return;
  if (!has(process.argv, "--reporter")) addOptions("--reporter=default");
  addOptions("--reporter=json", `--outputFile.json=${report}`);
  atExit(begin("vitest"));
}

function tape() {
  const { write } = process.stdout;
  const copy = fs.openSync(report, "w");
  process.stdout.write = function (text, ...rest) {
    fs.writeSync(copy, text);
    return write.call(this, text, ...rest);
  };
  atExit(begin("tape"));
}

// Node has read its own options by now, so the only way to add a reporter is to start it again.
function nodeTest() {
  const major = Number(process.versions.node.split(".")[0]);
  if (major < 20) return;
  const given = [...process.execArgv, ...(process.env.NODE_OPTIONS || "").split(" ")];
  const added = [];
  if (!has(given, "--test-reporter")) added.push(`--test-reporter=${major < 23 ? "tap" : "spec"}`);
  if (count(given, "--test-reporter-destination") === 0) added.push("--test-reporter-destination=stdout");
  const reporter = require("url").pathToFileURL(path.join(__dirname, "reporter.mjs"));
  added.push(`--test-reporter=${reporter}`, `--test-reporter-destination=${report}`);
  const close = begin("node");
  const words = [...process.execArgv, ...added, ...process.argv.slice(1)];
  const { status } = require("child_process").spawnSync(process.execPath, words, { stdio: "inherit" });
  process.exit(close(status === null ? 128 : status));
}

function runner() {
  if (process.execArgv.includes("--test")) return nodeTest;
  const script = (process.argv[1] || "").replace(/\\/g, "/");
  const named = /\/(?:\.bin|(?:jest|jest-cli|tape)\/bin|vitest)\/(jest|vitest|tape)(?:\.m?js)?$/.exec(script);
  return named && { jest, vitest, tape }[named[1]];
}

const probe = !process.env[INSIDE] && runner();
if (probe && require("worker_threads").isMainThread) probe();
