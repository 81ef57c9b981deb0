import type { ComponentProps, MouseEvent } from 'react';
import { navigate } from '../router.ts';
import { attempt } from './toast.tsx';

export function Link({ href, ...rest }: ComponentProps<'a'> & { href: string }) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    attempt(navigate(href));
  }
  return <a href={href} onClick={follow} {...rest} />;
}
