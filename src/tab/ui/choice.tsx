import { useId } from 'preact/hooks';

interface Props {
  label: string;
  hint?: string;
  /** Makes it a radio button of this group. */
  group?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Choice({ label, hint, group, checked, onChange }: Props) {
  const id = useId();
  return (
    <div class="choice">
      <label>
        <input
          type={group ? 'radio' : 'checkbox'}
          name={group}
          checked={checked}
          aria-describedby={hint && id}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
        {label}
      </label>
      {hint && (
        <small id={id} class="muted">
          {hint}
        </small>
      )}
    </div>
  );
}
