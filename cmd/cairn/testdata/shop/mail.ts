export function notify(file: string): boolean {
  return file !== "";
}
