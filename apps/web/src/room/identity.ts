export const GUEST_ITEM = 'cutcard:guest-token';
const OPERATOR_ITEM = 'cutcard:operator-token';

/**
 * Takes an operator's token from `#token=…` or `#/table/<id>?token=…`, and out of the address, so that it is
 * not shared with the link. It is kept for this tab only. Returns whether there was one.
 */
export function takeTokenFromAddress(): boolean {
  const [, path = '', query] = /^#(\/[^?]*)?\??(.*)$/.exec(location.hash) ?? [];
  const token = new URLSearchParams(query).get('token')?.trim();
  if (!token) return false;
  sessionStorage.setItem(OPERATOR_ITEM, token);
  history.replaceState(null, '', `#${path || '/'}`);
  return true;
}

export function isFromOperator(): boolean {
  return sessionStorage.getItem(OPERATOR_ITEM) !== null;
}

export function storedToken(): string | undefined {
  return sessionStorage.getItem(OPERATOR_ITEM) ?? localStorage.getItem(GUEST_ITEM) ?? undefined;
}

export function forgetToken(): void {
  if (isFromOperator()) sessionStorage.removeItem(OPERATOR_ITEM);
  else localStorage.removeItem(GUEST_ITEM);
}
