type Fields = Record<string, unknown>;
type Input = {
    sessionID: string;
};
type Part = {
    type: string;
    text?: string;
} & Fields;
type Request<Body = never> = {
    path: {
        id: string;
    };
    query?: Fields;
    body?: Body;
};
interface Client {
    session: {
        get(request: Request): Promise<{
            data?: {
                parentID?: string;
            };
        }>;
        messages(request: Request): Promise<{
            data?: {
                info: Fields;
                parts: Part[];
            }[];
        }>;
        promptAsync(request: Request<Fields>): Promise<unknown>;
    };
    tui: {
        showToast(request: {
            body: Fields;
        }): Promise<unknown>;
    };
}
export declare function XiangxinHook({ client, directory }: {
    client: Client;
    directory: string;
}): Promise<{
    'tool.execute.before'?: undefined;
    'tool.execute.after'?: undefined;
    'chat.message'?: undefined;
    event?: undefined;
} | {
    'tool.execute.before'(input: Input, output: {
        args: Fields;
    }): Promise<void>;
    'tool.execute.after'(input: Input, result?: {
        output?: string;
        content?: Part[];
    }): Promise<void>;
    'chat.message'(input: Input, { message, parts }: {
        message: {
            id: string;
        };
        parts: Part[];
    }): Promise<void>;
    event({ event }: {
        event: {
            type: string;
            properties: Input;
        };
    }): Promise<void>;
}>;
export {};
