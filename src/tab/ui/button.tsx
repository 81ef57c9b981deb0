import type { ButtonHTMLAttributes } from 'preact';

export const Button = (props: ButtonHTMLAttributes<HTMLButtonElement>) => (
  <button type="button" part="button" {...props} />
);
