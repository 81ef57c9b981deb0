import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface Props extends Omit<ComponentProps<'button'>, 'children'> {
  label: string;
  icon?: LucideIcon;
  look?: 'primary' | 'danger' | 'quiet';
  /** When to show the icon alone. */
  compact?: 'always' | 'narrow';
}

export function Button({ label, icon: Icon, look, compact, ...rest }: Props) {
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      data-compact={compact}
      title={compact && label}
      {...rest}
    >
      {Icon && <Icon size={17} aria-hidden />}
      <span>{label}</span>
    </button>
  );
}
