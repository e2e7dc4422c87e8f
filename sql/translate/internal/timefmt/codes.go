package timefmt

const (
	oracle = `YYYY=%Y,YY=%y,MM=%m,DD=%d,HH24=%H,HH12=%I,MI=%M,SS=%S,AM=%p,PM=%p,FF3=%g,FF6=%f,TZH:TZM<%z,TZHTZM<%z,TZH<%z`
	posix  = `%%=%%,%Y=%Y,%y=%y,%m=%m,%d=%d,%H=%H,%I=%I,%p=%p,%j=%j,%a=%a,%b=%b,%w=%w,%S=%S`
	mysql  = posix + `,%i=%M,%s=%S,%h=%I,%M=%B,%W=%A,%c=%-m,%k=%-H,%l=%-I,%f=%f,%x=%G,%v=%V,%T=%H:%M:%S,%r=%I:%M:%S %p`
	java   = `yyyy=%Y,yy=%y,MMMM=%B,MMM=%b,MM=%m,M=%-m,dd=%d,d=%-d,HH=%H,H=%-H,hh=%I,h=%-I,mm=%M,m=%-M,ss=%S,s=%-S`
)

// The notations of the engines.
var (
	Postgres = Codes{quote: '"', folds: true, pairs: `MS=%g,US=%f,` + oracle + `,HH=%I,DDD=%j,IYYY=%G,IW=%V,ID=%u,Mon=%b,Dy=%a,
		FMMonth=%B,FMDay=%A,FMMM=%-m,FMDD=%-d,FMHH24=%-H,FMHH12=%-I,FMMI=%-M,FMSS=%-S,FMYYYY=%Y,Month<%B,Day<%A,OF<%z`}
	Snowflake = Codes{quote: '"', folds: true, pairs: oracle + `,HH=%H,MMMM=%B,MON=%b,DY=%a,FF=%n,FF9=%n,MM<%-m,DD<%-d`}
	MySQL     = Codes{pairs: mysql + `,%e=%-d,%U=%U`}
	BigQuery  = Codes{pairs: posix + `,%M=%M,%A=%A,%B=%B,%h=%b,%G=%G,%V=%V,%U=%U,%W=%W,%u=%u,%F=%Y-%m-%d,%T=%H:%M:%S,%X=%H:%M:%S,
		%R=%H:%M,%D=%m/%d/%y,%x=%m/%d/%y,%E4Y=%Y,%E3S=%S.%g,%E6S=%S.%f,%-d=%-d,%-m=%-m,%E*S<%S.%f,%e<%-d,%k<%-H,%l<%-I,%z<%z,%Ez<%z,
		%Z<%Z,%c<%a %b %-d %H:%M:%S %Y`}
	ClickHouse = Codes{pairs: posix + `,%i=%M,%s=%S,%M=%B,%W=%A,%f=%f,%G=%G,%V=%V,%u=%u,%F=%Y-%m-%d,%T=%H:%M:%S,%R=%H:%M,%D=%m/%d/%y`}
	Java       = Codes{quote: '\'', pairs: java + `,y=%Y,DDD=%j,a=%p,EEEE=%A,EEE=%a,EE=%a,E=%a,SSS=%g,SSSSSS=%f,S<%f,SS<%f,XXX<%z,X<%z,Z<%z`}
	DotNet     = Codes{quote: '\'', pairs: java + `,tt=%p,dddd=%A,ddd=%a,fff=%g,ffffff=%f`}
)
