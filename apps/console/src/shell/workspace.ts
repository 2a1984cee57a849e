import type { WorkspaceView } from '@sluice/contracts';
import { createContext, use } from 'react';

export const WorkspaceContext = createContext<WorkspaceView | undefined>(undefined);

/** The workspace in the address, with the person's role in it. */
export function useWorkspace(): WorkspaceView {
  return use(WorkspaceContext)!;
}

export function useIsAdmin(): boolean {
  return useWorkspace().role === 'admin';
}
