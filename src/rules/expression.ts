export type Operator = 'or' | 'and' | '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'matches' | '+' | '-'

/** A parsed `when`. `at` and `end` are offsets into its text. */
export type Expression =
  | { kind: 'literal'; value: string | number | boolean | null; at: number; end: number }
  | { kind: 'name'; path: string[]; at: number }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'not'; operand: Expression }
  | { kind: 'binary'; operator: Operator; left: Expression; right: Expression }
