/* Cocoa.h: Foundation and geometry, for code that imports all of Cocoa to get them. There is no
 * AppKit or Core Data. */
#import <CoreGraphics/CoreGraphics.h>
#import <Foundation/Foundation.h>
