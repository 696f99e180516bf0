/** The demo page: connects its controls to the current session. */
import { type Analyzer, type Result, createAnalyzer, toCsv } from "microexpr";
import { type Clip, camera, clipOf, sample } from "./clips.ts";
import { byId, download, say } from "./dom.ts";
import { watchForFiles } from "./intake.ts";
import { Session } from "./session.ts";
import { Teacher } from "./teacher.ts";
import { explain } from "./words.ts";

let session: Session | undefined;
let model: Uint8Array | undefined;
let loading: Promise<Analyzer> | undefined;

/** A failure is shown by the session that waits for it, and the next one tries again. */
function loadAnalyzer(): Promise<Analyzer> {
  if (loading) return loading;
  loading = createAnalyzer({ model, evidence: true });
  loading.catch(() => (loading = undefined));
  return loading;
}

function showProblem(error: unknown, name: string): void {
  session?.close();
  session = undefined;
  const { title, message } = explain(error, name);
  document.body.dataset.state = "failed";
  byId("problem").hidden = false;
  say("problem-title", title);
  say("problem-message", message);
}

function analyse(clip: Clip): void {
  session?.close();
  byId("problem").hidden = true;
  const started = (session = new Session(clip, teacher));
  started.run(loadAnalyzer()).catch((error) => showProblem(error, clip.name));
}

/** Takes the keyboard and the screen reader to where the results will be. */
function open(clip: Clip | undefined): void {
  if (!clip) return;
  analyse(clip);
  byId("clip-name").focus({ preventScroll: true });
  scrollTo(0, 0);
}

const teacher = new Teacher((taught) => {
  const retired = loading;
  [model, loading] = [taught, undefined];
  if (session && !(session.clip.live && session.take.result)) analyse(session.clip);
  void retired?.then((analyzer) => analyzer.dispose());
});

/** As the command line's `--json` prints it. */
function toJson(result: Result): string {
  const events = result.events.map((event) => ({ ...event, evidence: undefined }));
  return JSON.stringify({ ...result, events }) + "\n";
}

function exportAs(extension: "json" | "csv"): void {
  const { result, vocabulary } = session!.take;
  const name = `${session!.clip.name.replace(/\.\w+$/, "")}.${extension}`;
  if (extension === "json") download(name, "application/json", toJson(result!));
  else download(name, "text/csv", toCsv(result!, vocabulary));
}

const scrubber = byId<HTMLInputElement>("scrubber");
scrubber.oninput = () => session?.seek(scrubber.valueAsNumber);
byId("use-sample").onclick = () => open(sample);
byId("use-camera").onclick = () => open(camera);
byId("play").onclick = () => session?.togglePlaying();
byId("stop").onclick = () => {
  session?.stop();
  byId("clip-name").focus();
};
byId("export-json").onclick = () => exportAs("json");
byId("export-csv").onclick = () => exportAs("csv");
watchForFiles(
  (files, folder) => void clipOf(files, folder).then(open),
  (error) => showProblem(error, "The folder"),
);

// The networks download while the visitor reads the page.
void loadAnalyzer();
