/** Files that are picked or dropped. */
import { byId } from "./dom.ts";

type Receiver = (files: File[], folder?: string) => void;

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const files: Promise<File>[] = [];
  // Entries come a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (entries.length === 0) return Promise.all(files);
    for (const entry of entries.filter(({ isFile }) => isFile) as FileSystemFileEntry[]) {
      files.push(new Promise(entry.file.bind(entry)));
    }
  }
}

function watchDrops(receive: Receiver, fail: (error: unknown) => void): void {
  const showTarget = (shown: boolean) => document.body.classList.toggle("dragging", shown);
  document.ondragover = (event) => {
    if (showTarget(event.dataTransfer?.types.includes("Files") ?? false)) event.preventDefault();
  };
  document.ondragleave = ({ relatedTarget }) => showTarget(relatedTarget !== null);
  document.ondrop = (event) => {
    showTarget(false);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    const entry = event.dataTransfer?.items[0].webkitGetAsEntry();
    if (!entry?.isDirectory) return receive(files);
    filesIn(entry as FileSystemDirectoryEntry).then((found) => receive(found, entry.name), fail);
  };
}

function watchPicker(buttonId: string, inputId: string, receive: Receiver): void {
  const input = byId<HTMLInputElement>(inputId);
  byId(buttonId).onclick = () => input.click();
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same file can be picked again
    if (files.length > 0) receive(files, files[0].webkitRelativePath.split("/")[0] || undefined);
  };
}

export function watchForFiles(receive: Receiver, fail: (error: unknown) => void): void {
  watchPicker("choose-video", "video-input", receive);
  watchPicker("choose-folder", "folder-input", receive);
  watchDrops(receive, fail);
}
