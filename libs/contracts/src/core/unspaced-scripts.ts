const SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];

/** The scripts in which a search cannot find words by their spaces, as the inside of a character class. */
export const UNSPACED: string = SCRIPTS.map((script) => `\\p{scx=${script}}`).join('');
