// The inspector's controls. Each saves by itself, and goes back to the saved value if that is refused.
import { type ChangeEvent, type ComponentProps, useEffect, useState } from 'react';

interface TextProps extends Pick<ComponentProps<'input'>, 'type' | 'maxLength' | 'placeholder'> {
  label: string;
  value: string | number | undefined;
  lines?: number;
  save(value: string): Promise<unknown>;
}

export function TextField({ label, value = '', lines, save, ...rest }: TextProps) {
  const [draft, setDraft] = useState<string>();

  async function finish() {
    if (draft === undefined) return;
    await save(draft);
    setDraft((now) => (now === draft ? undefined : now));
  }

  // Reloading or closing the tab blurs no field.
  useEffect(() => {
    addEventListener('beforeunload', finish);
    return () => removeEventListener('beforeunload', finish);
  });

  const control = {
    ...rest,
    value: draft ?? value,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setDraft(target.value),
    onBlur: finish,
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is the control
    <label className="field" data-type={rest.type}>
      {label}
      {lines ? (
        <textarea rows={lines} {...control} />
      ) : (
        <input {...control} onKeyDown={({ key }) => key === 'Enter' && finish()} />
      )}
    </label>
  );
}

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: { id: string; name: string }[];
  /** What to call having none, where that is allowed. */
  none?: string;
  save(value: string): unknown;
}

export function ChoiceField({ label, value = '', options, none, save }: ChoiceProps) {
  return (
    <label className="field">
      {label}
      <select value={value} onChange={({ target }) => save(target.value)}>
        {none && <option value="">{none}</option>}
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

const swatches = {
  Ember: '#c4532d',
  Gold: '#e0a526',
  Pine: '#2f7d6b',
  Sky: '#3b6fb6',
  Night: '#27406b',
  Plum: '#7a4a8c',
  Sand: '#d9c59b',
  Ivory: '#fbf6ea',
};

export function ColorField({ value, save }: { value: string; save(value: string): unknown }) {
  return (
    <fieldset className="field swatches">
      <legend>Colour</legend>
      {Object.entries(swatches).map(([name, color]) => (
        <button
          key={name}
          type="button"
          aria-label={name}
          aria-pressed={color === value}
          style={{ background: color }}
          onClick={() => save(color)}
        />
      ))}
      <input
        type="color"
        aria-label="Other colour"
        value={value}
        onChange={({ target }) => save(target.value)}
      />
    </fieldset>
  );
}
