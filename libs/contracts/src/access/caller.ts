import * as z from 'zod';

/** From the narrowest to the widest. */
export const ROLES = ['reader', 'explorer', 'editor', 'operator'] as const;
export const Role = z.enum(ROLES);
export type Role = z.output<typeof Role>;

export const MemberRole = z.enum(['admin', 'member']);
export type MemberRole = z.output<typeof MemberRole>;

/** What a person gets on every source, unless an admin says otherwise. */
export function defaultRoleOf(role: MemberRole): Role {
  return role === 'admin' ? 'operator' : 'explorer';
}

export const WorkspaceView = z.object({ slug: z.string(), role: MemberRole });
export type WorkspaceView = z.output<typeof WorkspaceView>;

/** Allows a role on one source, or on all of them when `sourceId` is null. */
export interface Grant {
  sourceId: string | null;
  role: Role;
  /** Narrows it to the paths under this prefix. */
  path?: string;
  /** Narrows it to these tools. */
  tools?: string[];
}

/** Who is calling, in one workspace. */
export interface Caller {
  workspace: string;
  credentialId: string;
  /** For an OAuth access token: the MCP address that it was issued for. */
  audience?: string;
  /** The person calling, or the agent's owner. */
  person: { id: string; name: string; role: MemberRole };
  agent?: { id: string; name: string };
  /** Whose sign-ins to sources it uses: the credential's own profile, or else the workspace's default. */
  profile: string;
  /** By source id: the person's sign-in under that profile, or else the whole workspace's. */
  signIns?: Record<string, string>;
  /** Whether a person's credential meets `needsSignIn`: it came from a sign-in, or they have no way to sign in yet. */
  signedIn?: boolean;
  /** For a person: every workspace that they belong to. */
  workspaces?: WorkspaceView[];
  /** The person's grants, then the agent's, then the credential's own scope. A call must pass every layer. */
  grants: Grant[][];
}

/** What a credential resolves to: one caller for each workspace that it may enter. */
export interface Identity {
  callers: Caller[];
  expiresAt: string | null;
}
