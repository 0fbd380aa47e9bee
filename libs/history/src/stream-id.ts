/** A Redis stream id in a form that sorts as text, and that Redis still takes. */
export function sortableId(id: string): string {
  return id.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
}
