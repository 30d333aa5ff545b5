// NSURL, NSURLComponents and percent encoding.
#import "_text.h"

static NSURL *url(NSString *string)
{
    return [NSURL URLWithString:string];
}

static void test_parts(void)
{
    NSURL *full = url(@"https://a%20b:p%20w@[::1]:8080/x%2Fy/z.tar.gz/?q=%20#top");
    CHECK_JOINED((@[
                     full.scheme, full.user, full.password, full.host, full.port, full.path,
                     full.query, full.fragment, full.lastPathComponent, full.pathExtension
                 ]),
                 "https|a b|p%20w|::1|8080|/x/y/z.tar.gz|q=%20|top|z.tar.gz|gz");
    CHECK_JOINED(full.pathComponents, "/|x/y|z.tar.gz");
    CHECK(full.hasDirectoryPath && !full.fileURL);
    CHECK_TEXT(url(@"mailto:ada@example.com").resourceSpecifier, "ada@example.com");
    CHECK(!url(@"mailto:ada@example.com").path && !url(@"file:///a").host &&
          !url(@"http://a").port);
    CHECK_TEXT(url(@"http://a").path, "");

    NSString *nothing = nil;
    CHECK(!url(nothing) && !url(@"http://a b/") && !url(@"http://a:x/") && !url(@"1:2"));
    CHECK_TEXT(url(@"http://b\u00fccher.example/\u00e9 %41%?[]"),
               "http://xn--bcher-kva.example/%C3%A9%20%41%25?%5B%5D");
    CHECK(![NSURL URLWithString:@"a b" encodingInvalidCharacters:NO]);
}

// The examples of RFC 3986, section 5.4.
static void test_resolving(void)
{
    static const char *const rows[][2] = {
        {"g:h", "g:h"},
        {"g", "http://a/b/c/g"},
        {"./g", "http://a/b/c/g"},
        {"g/", "http://a/b/c/g/"},
        {"/g", "http://a/g"},
        {"//g", "http://g"},
        {"?y", "http://a/b/c/d;p?y"},
        {"#s", "http://a/b/c/d;p?q#s"},
        {";x", "http://a/b/c/;x"},
        {"", "http://a/b/c/d;p?q"},
        {".", "http://a/b/c/"},
        {"..", "http://a/b/"},
        {"../g", "http://a/b/g"},
        {"../..", "http://a/"},
        {"../../../g", "http://a/g"},
        {"/./g", "http://a/g"},
        {"..g", "http://a/b/c/..g"},
        {"./g/.", "http://a/b/c/g/"},
        {"g;x=1/../y", "http://a/b/c/y"},
        {"g?y/../x", "http://a/b/c/g?y/../x"},
    };
    NSURL *base = url(@"http://a/b/c/d;p?q");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        CHECK_TEXT([NSURL URLWithString:@(rows[i][0]) relativeToURL:base].absoluteString,
                   rows[i][1]);
    NSURL *relative = [NSURL URLWithString:@"g" relativeToURL:base];
    CHECK_TEXT(relative, "g -- http://a/b/c/d;p?q");
    CHECK(![relative isEqual:relative.absoluteURL]);
    CHECK_SAME(relative.absoluteURL, url(@"http://a/b/c/g"));
    CHECK_SAME(after_archiving(relative), relative);
}

static void test_paths(void)
{
    CHECK_TEXT([url(@"http://a?q") URLByAppendingPathComponent:@"b c?"], "http://a/b%20c%3F?q");
    CHECK_TEXT([url(@"http://a/b/") URLByAppendingPathComponent:@"/c" isDirectory:YES],
               "http://a/b/c/");
    CHECK_TEXT([url(@"http://a/b/") URLByAppendingPathExtension:@"x"], "http://a/b.x/");
    CHECK_TEXT(url(@"http://a/b/c.x#f").URLByDeletingPathExtension, "http://a/b/c#f");
    CHECK_TEXT(url(@"http://a/b/c/").URLByDeletingLastPathComponent, "http://a/b/");
    CHECK_TEXT(url(@"http://a/b/../c/./d").standardizedURL, "http://a/c/d");
    CHECK_TEXT([NSURL fileURLWithPath:@"/usr"], "file:///usr/");
    CHECK_TEXT([NSURL fileURLWithPath:@"/no such/a#b"], "file:///no%20such/a%23b");
    CHECK_STR([NSURL fileURLWithPath:@"/no such/%41"].fileSystemRepresentation, "/no such/%41");
    char folder[PATH_MAX];
    CHECK_SAME([NSURL fileURLWithPath:@"a:b"].path,
               [@(getcwd(folder, sizeof folder)) stringByAppendingPathComponent:@"a:b"]);
    NSError *error = nil;
    CHECK(![[NSURL fileURLWithPath:@"/no such"] checkResourceIsReachableAndReturnError:&error]);
    CHECK_EQ(error.code, NSFileReadNoSuchFileError);
}

static void test_components(void)
{
    NSURLComponents *parts = [NSURLComponents componentsWithString:@"http://h:1/p?a=1%262&b&c=+="];
    CHECK_JOINED([parts.queryItems valueForKey:@"value"], "1&2|<null>|+=");
    CHECK_RANGE(parts.rangeOfPath, 10, 2);
    CHECK_NOT_FOUND(parts.rangeOfUser);
    NSURLComponents *copy = [parts copy];
    CHECK_SAME(copy, parts);
    parts.user = @"a@b";
    parts.path = @"/\u00e9 ?";
    parts.port = nil;
    parts.queryItems = @[
        [NSURLQueryItem queryItemWithName:@"k=" value:@"a&b c"],
        [NSURLQueryItem queryItemWithName:@"n" value:nil]
    ];
    CHECK_TEXT(parts.URL, "http://a%40b@h/%C3%A9%20%3F?k%3D=a%26b%20c&n");
    CHECK_TEXT(copy.string, "http://h:1/p?a=1%262&b&c=+=");
    CHECK_SAME(after_archiving(parts.queryItems[0]), parts.queryItems[0]);
    CHECK_RAISES(NSInvalidArgumentException, "invalid characters",
                 parts.percentEncodedPath = @"/a b");
    CHECK_RAISES(NSInvalidArgumentException, "invalid characters", parts.scheme = @"a b");
    CHECK_RAISES(NSInvalidArgumentException, "negative", parts.port = @-1);
    parts.path = @"relative";
    CHECK(!parts.URL);
}

static void test_percent_encoding(void)
{
    CHECK_TEXT(
        [@"a b/\U0001F600%"
            stringByAddingPercentEncodingWithAllowedCharacters:NSCharacterSet
                                                                   .alphanumericCharacterSet],
        "a%20b%2F%F0%9F%98%80%25");
    CHECK_TEXT(@"%c3%A9+%25".stringByRemovingPercentEncoding, "\u00e9+%");
    CHECK(!@"100%".stringByRemovingPercentEncoding && !@"%ff".stringByRemovingPercentEncoding);
    CHECK_TEXT([@"\u00e9 ?" stringByAddingPercentEscapesUsingEncoding:NSISOLatin1StringEncoding],
               "%E9%20?");
    CHECK_TEXT(CFBridgingRelease(CFURLCreateStringByAddingPercentEscapes(
                   NULL, CFSTR("a b&c#"), CFSTR("#"), CFSTR("&"), kCFStringEncodingUTF8)),
               "a%20b%26c#");
    CHECK_TEXT(CFBridgingRelease(CFURLCreateStringByReplacingPercentEscapes(
                   NULL, CFSTR("%41%20%42"), CFSTR(" "))),
               "A%20B");
}

// Whatever the text, a URL that is made from it is valid, and survives being taken apart.
static void test_random_text(void)
{
    unsigned seed = 4;
    int made = 0;
    for (int round = 0; round < 5000; round++) {
        NSMutableString *text = [NSMutableString stringWithString:round % 2 ? @"s://" : @""];
        for (int length = rand_r(&seed) % 10; length > 0; length--)
            [text appendFormat:@"%C", u"a1/.:@?#%[] \u00e9\xd800"[rand_r(&seed) % 14]];
        NSURL *parsed = [NSURL URLWithString:text
                               relativeToURL:round % 3 ? nil : url(@"b://h/p/q")];
        if (!parsed)
            continue;
        made++;
        for (NSURL *derived in @[
                 parsed, parsed.URLByDeletingLastPathComponent, parsed.URLByDeletingPathExtension,
                 [parsed URLByAppendingPathComponent:@"x"]
             ]) {
            if (![NSURL URLWithString:derived.relativeString encodingInvalidCharacters:NO])
                CHECK_FAIL("%s gave %s", parsed.description.UTF8String,
                           derived.description.UTF8String);
            (void)derived.pathComponents;
        }
        NSURLComponents *parts = [NSURLComponents componentsWithURL:parsed
                                            resolvingAgainstBaseURL:NO];
        CHECK(parts.URL);
        CHECK(parts.URL.query == parsed.query || parsed.baseURL ||
              [parts.URL.query isEqual:parsed.query]);
    }
    CHECK(made > 1000);
}

int main(void)
{
    @autoreleasepool {
        test_parts();
        test_resolving();
        test_paths();
        test_components();
        test_percent_encoding();
        test_random_text();
    }
}
