/** For a socket's address, a `host` setting, or the name in a `Host` header without its port. */
export function isLoopback(name: string): boolean {
  return /^(localhost|::1|\[::1\]|(::ffff:)?127(\.\d{1,3}){3})$/i.test(name);
}
