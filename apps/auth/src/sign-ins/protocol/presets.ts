import { type ApiBlock, SluiceError } from '@sluice/contracts';
import { issuerKeyOf, type SignInService } from './service.ts';

interface Preset {
  service: SignInService;
  /** Where its tokens are meant to go. These providers do not tie a token to one `resource`. */
  domains: string[];
  scopeParameters(api: ApiBlock): Record<string, string>;
}

const BY_POST = { authMethods: ['client_secret_post'], iss: 'unknown' as const };

const google = (scope: string): string[] => [`https://www.googleapis.com/auth/${scope}`];
const GOOGLE_SCOPES = {
  gmail: google('gmail.modify'),
  calendar: google('calendar'),
  drive: google('drive'),
  bigquery: google('bigquery'),
  docs: google('documents'),
  sheets: google('spreadsheets'),
};

const SLACK_PARTS = {
  messaging: ['chat:write'],
  channels: ['channels:read', 'channels:history', 'groups:read', 'groups:history'],
  users: ['users:read'],
  files: ['files:read', 'files:write'],
};
const SLACK_SCOPES = { ...SLACK_PARTS, full: [...Object.values(SLACK_PARTS).flat(), 'search:read'] };

const MICROSOFT_SCOPES = {
  outlook: ['Mail.ReadWrite', 'Mail.Send'],
  calendar: ['Calendars.ReadWrite'],
  'microsoft-calendar': ['Calendars.ReadWrite'],
  onedrive: ['Files.ReadWrite'],
  teams: ['Chat.ReadWrite', 'Team.ReadBasic.All', 'Channel.ReadBasic.All', 'ChannelMessage.Send'],
  sharepoint: ['Sites.ReadWrite.All'],
};

export const PRESETS = new Map(
  Object.entries<Preset>({
    google: {
      service: {
        ...BY_POST,
        issuer: 'https://accounts.google.com',
        authorizationUrl: 'https://accounts.google.com/o/oauth2/v2/auth',
        tokenUrl: 'https://oauth2.googleapis.com/token',
        revocationUrl: 'https://oauth2.googleapis.com/revoke',
        // Google gives a refresh token only for offline access, and only along with a fresh consent.
        parameters: { access_type: 'offline', prompt: 'consent select_account' },
      },
      domains: ['googleapis.com'],
      scopeParameters({ googleScopes, googleService, baseUrl }) {
        const named = googleService ?? baseUrl.split(/\W/).find((word) => Object.hasOwn(GOOGLE_SCOPES, word));
        return {
          scope: scopesFor('googleService or googleScopes', GOOGLE_SCOPES, googleScopes, named).join(' '),
        };
      },
    },
    slack: {
      service: {
        ...BY_POST,
        issuer: 'https://slack.com',
        authorizationUrl: 'https://slack.com/oauth/v2/authorize',
        tokenUrl: 'https://slack.com/api/oauth.v2.access',
        revocationUrl: 'https://slack.com/api/auth.revoke',
        parameters: {},
      },
      domains: ['slack.com'],
      // `scope` would install a bot, where this signs the person in.
      scopeParameters: ({ slackUserScopes, slackService = 'full' }) => ({
        user_scope: scopesFor(
          'slackService or slackUserScopes',
          SLACK_SCOPES,
          slackUserScopes,
          slackService,
        ).join(','),
      }),
    },
    microsoft: {
      service: {
        ...BY_POST,
        issuer: 'https://login.microsoftonline.com/common/v2.0',
        authorizationUrl: 'https://login.microsoftonline.com/common/oauth2/v2.0/authorize',
        tokenUrl: 'https://login.microsoftonline.com/common/oauth2/v2.0/token',
        parameters: { prompt: 'select_account' },
      },
      domains: ['microsoft.com', 'office.com', 'sharepoint.com'],
      scopeParameters({ microsoftScopes, microsoftService }) {
        const scopes = scopesFor(
          'microsoftService or microsoftScopes',
          MICROSOFT_SCOPES,
          microsoftScopes,
          microsoftService,
        );
        return { scope: [...new Set([...scopes, 'User.Read', 'offline_access'])].join(' ') };
      },
    },
  }),
);

export function issuerNamed(service: string): string {
  return issuerKeyOf(PRESETS.get(service)?.service.issuer ?? service);
}

/** The preset whose sign-in service this is, with its name. */
export function presetAt(issuer: string): [string, Preset] | undefined {
  return [...PRESETS].find(([, { service }]) => service.issuer === issuerKeyOf(issuer));
}

export function serves({ domains }: Preset, url: string): boolean {
  return domains.some((domain) => `.${new URL(url).hostname}`.endsWith(`.${domain}`));
}

function scopesFor(
  fields: string,
  known: Record<string, string[]>,
  given?: string[],
  service: string = '',
): string[] {
  if (given?.length) return given;
  const name = service.toLowerCase();
  if (Object.hasOwn(known, name)) return known[name]!;
  throw new SluiceError(
    'invalid_setting',
    `Sluice cannot tell which access to ask for. Set ${fields} in the source's config. The services are: ${Object.keys(known).join(', ')}.`,
  );
}
