/** Where the plugin connects, with the link token as a bearer token. */
export const LINK_SOCKET_PATH = '/link'
/** Where `belfry relay` connects, with a proof of being the user. */
export const RELAY_SOCKET_PATH = '/relay'
