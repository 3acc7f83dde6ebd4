/** A browser says nothing when the file that an input holds is chosen again, so the input is left holding a copy. */
export async function readChosen(input: HTMLInputElement): Promise<string | undefined> {
  const file = input.files?.[0];
  if (!file) return undefined;
  const text = await textOf(file);
  const copy = new DataTransfer();
  if (text !== undefined) copy.items.add(new File([text], file.name, { type: file.type }));
  input.files = copy.files;
  return text;
}

/** Unlike `file.text()`, this heeds the byte order mark of a file that Windows saved as "Unicode". */
function textOf(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? undefined : String(reader.result));
    reader.readAsText(file);
  });
}
