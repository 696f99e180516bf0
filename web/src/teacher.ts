/** "Teach it": the visitor's own labels, and the model that is fitted to them. */
import type { Example } from "microexpr/train";
import { byId, download, html, say } from "./dom.ts";
import type { Take } from "./take.ts";
import type { Reply } from "./trainer.ts";
import { sentence } from "./words.ts";

type Model = Uint8Array<ArrayBuffer>;

function fit(examples: Example[]): Promise<Reply> {
  const worker = new Worker(new URL("./trainer.js", import.meta.url), { type: "module" });
  return new Promise<Reply>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data as Reply);
    worker.onerror = () => resolve({ problem: "the trainer could not be loaded" });
    worker.postMessage(examples);
  }).finally(() => worker.terminate());
}

export class Teacher {
  /** By their features, which an event has again when its clip is analysed again. */
  readonly #examples = new Map<string, Example>();
  readonly #use: (model: Model | undefined) => void;
  #take: Take | undefined;
  #chosen: Take["chosen"];
  #model: Model | undefined;
  #fitting = false;
  #news = "";

  /** `use` gets each new model, or nothing to go back to the default one. */
  constructor(use: (model: Model | undefined) => void) {
    this.#use = use;
    byId("new-label").onsubmit = (event) => {
      event.preventDefault();
      const input = byId<HTMLInputElement>("new-label-name");
      const label = input.value.trim().toLowerCase();
      if (label) this.#setLabel(label);
      input.value = "";
    };
    byId("refit").onclick = () => void this.#refit();
    byId("save-model").onclick = () =>
      download("taught.gguf", "application/octet-stream", this.#model!);
    byId("forget").onclick = () => this.#forget();
  }

  follow(take: Take): void {
    if (take === this.#take && take.chosen === this.#chosen) return;
    [this.#take, this.#chosen] = [take, take.chosen];
    this.#draw();
  }

  /** No label takes the chosen event out of the examples. */
  #setLabel(label: string | undefined): void {
    const { features } = this.#chosen!.evidence!;
    if (label === undefined) this.#examples.delete(features.join());
    else this.#examples.set(features.join(), { features, label });
    this.#news = "";
    this.#draw();
  }

  async #refit(): Promise<void> {
    if (this.#fitting) return;
    [this.#fitting, this.#news] = [true, "Fitting…"];
    this.#draw();
    const reply = await fit([...this.#examples.values()]);
    this.#fitting = false;
    if ("model" in reply) this.#use((this.#model = reply.model));
    this.#news = "model" in reply ? "Your model is now in use." : sentence(reply.problem);
    this.#draw();
  }

  #forget(): void {
    this.#examples.clear();
    if (this.#model) this.#use((this.#model = undefined));
    this.#news = "";
    this.#draw();
  }

  #drawChoices(labels: string[]): void {
    const current = this.#examples.get(this.#chosen?.evidence?.features.join() ?? "")?.label;
    const row = byId("label-choices");
    const focused = row.contains(document.activeElement) && document.activeElement?.textContent;
    const buttons = labels.map((label) => {
      const className = `chip ${this.#take?.colourOf(label) ?? ""}`;
      const onclick = () => this.#setLabel(label === current ? undefined : label);
      const button = html("button", { className, onclick }, label);
      button.setAttribute("aria-pressed", String(label === current));
      return button;
    });
    row.replaceChildren(...buttons);
    buttons.find(({ textContent }) => textContent === focused)?.focus();
  }

  #draw(): void {
    const counts = new Map<string, number>();
    for (const { label } of this.#examples.values())
      counts.set(label, (counts.get(label) ?? 0) + 1);
    this.#drawChoices([...new Set([...(this.#take?.vocabulary.classes ?? []), ...counts.keys()])]);
    const tally = [...counts].map(([label, count]) => `${count} ${label}`).join(", ");
    const advice =
      counts.size < 2
        ? "It needs examples of at least two labels."
        : "Five or more of each label work best.";
    say("lesson", `${tally ? `Examples: ${tally}.` : "No examples yet."} ${this.#news || advice}`);
    byId<HTMLFieldSetElement>("labeller").disabled = !this.#chosen;
    byId<HTMLButtonElement>("refit").disabled = counts.size < 2;
    byId("save-model").hidden = !this.#model;
    byId("forget").hidden = this.#fitting || (!this.#model && counts.size === 0);
  }
}
