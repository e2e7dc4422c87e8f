package clickhouse

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones. An aggregate's forms with a suffix, such as
// sumIf, are found by the dialect's Combinators.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			accuratecast accuratecastornull adddays addhours addminutes addmonths addquarters addseconds addweeks
			addyears age and array arrayall arrayavg arraycompact arrayconcat arraycount arraycumsum arraydifference
			arraydistinct arrayelement arrayenumerate arrayenumerateuniq arrayexists arrayfill arrayfilter arrayfirst
			arrayfirstindex arrayflatten arrayfold arrayintersect arraylast arraymap arraymax arraymin arraypopback
			arraypopfront arrayproduct arraypushback arraypushfront arrayreduce arrayresize arrayreverse
			arrayreversesort arrayslice arraysort arraystringconcat arraysum arrayuniq arrayzip assumenotnull
			base64decode base64encode bitand bitcount bitnot bitor bitshiftleft bitshiftright bittest bitxor cast cbrt
			char cityhash64 columns countequal countmatches countsubstrings crc32 cutquerystring date date_trunc
			datename datetrunc day decodeurlcomponent divide domain domainwithoutwww editdistance empty endswith equals
			exp10 exp2 extractall extracturlparameter farmfingerprint64 farmhash64 format formatdatetime
			formatreadablesize fromunixtimestamp fromunixtimestamp64milli greatcircledistance greater greaterorequals
			halfmd5 has hasall hasany hastoken hex hour if ifnotfinite ifnull ilike indexof intdiv intdivorzero
			ipv4numtostring ipv4stringtonum isfinite isinfinite isnan isnotnull isnull isvalidjson json_query json_value
			jsonextract jsonextractarrayraw jsonextractbool jsonextractfloat jsonextractint jsonextractkeys
			jsonextractkeysandvalues jsonextractraw jsonextractstring jsonextractuint jsonhas jsonlength jsontype
			leftpad lengthutf8 less lessorequals like locate lowerutf8 makedate makedatetime map mapapply mapcontains
			mapfilter mapfromarrays mapkeys mapvalues match materialize minus minute modulo month monthname multiif
			multiply multisearchany murmurhash3_32 murmurhash3_64 negate notempty notequals notlike parsedatetime
			parsedatetime64besteffort parsedatetimebesteffort parsedatetimebesteffortornull parsedatetimeornull path
			plus positioncaseinsensitive protocol quarter querystring range replaceall replaceone replaceregexpall
			replaceregexpone rightpad roundbankers second sha1 sha256 sha512 simplejsonextractint
			simplejsonextractstring siphash128 siphash64 splitbychar splitbyregexp splitbystring startswith
			substringindex substringutf8 subtractdays subtracthours subtractminutes subtractmonths subtractquarters
			subtractseconds subtractweeks subtractyears timeslot tobool todate todate32 todate32ornull todate32orzero
			todateornull todateorzero todatetime todatetime64 todatetime64ornull todatetime64orzero todatetimeornull
			todatetimeorzero todayofmonth todayofweek todayofyear todecimal128 todecimal128ornull todecimal128orzero
			todecimal32 todecimal32ornull todecimal32orzero todecimal64 todecimal64ornull todecimal64orzero
			tofixedstring tofloat32 tofloat32ornull tofloat32orzero tofloat64 tofloat64ornull tofloat64orzero tohour
			toint128 toint128ornull toint128orzero toint16 toint16ornull toint16orzero toint256 toint256ornull
			toint256orzero toint32 toint32ornull toint32orzero toint64 toint64ornull toint64orzero toint8 toint8ornull
			toint8orzero tointervalday tointervalhour tointervalminute tointervalmonth tointervalquarter
			tointervalsecond tointervalweek tointervalyear toipv4 toipv6 toisoweek toisoyear tojsonstring
			tolastdayofmonth tolowcardinality tominute tomonday tomonth tonullable topleveldomain toquarter
			torelativedaynum torelativehournum torelativeminutenum torelativemonthnum torelativequarternum
			torelativesecondnum torelativeweeknum torelativeyearnum tosecond tostartofday tostartoffifteenminutes
			tostartoffiveminutes tostartofhour tostartofinterval tostartofminute tostartofmonth tostartofquarter
			tostartofsecond tostartoftenminutes tostartofweek tostartofyear tostring totime totimezone totypename
			touint128 touint128ornull touint128orzero touint16 touint16ornull touint16orzero touint256 touint256ornull
			touint256orzero touint32 touint32ornull touint32orzero touint64 touint64ornull touint64orzero touint8
			touint8ornull touint8orzero tounixtimestamp tounixtimestamp64milli touuid touuidornull touuidorzero toweek
			toyear toyearweek toyyyymm toyyyymmdd toyyyymmddhhmmss transform trimboth trimleft trimright truncate tuple
			tupleelement unhex upperutf8 xor or in xxhash32 xxhash64 year`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			date_add date_diff date_sub dateadd datediff datesub timestamp_add timestamp_diff timestamp_sub timestampadd
			timestampdiff timestampsub`,
		{Class: d.Aggregate}: `
			any anyheavy anylast argmax argmin avgweighted covarpop covarsamp deltasum entropy grouparray
			grouparrayinsertat grouparraylast grouparraymovingavg grouparraymovingsum grouparraysample grouparraysorted
			groupbitand groupbitmap groupbitor groupbitxor groupconcat groupuniqarray histogram kurtpop kurtsamp maxmap
			medianexact minmap quantile quantiledeterministic quantileexact quantileexactweighted quantiles
			quantilesexact quantilestdigest quantilestiming quantiletdigest quantiletiming rankcorr retention
			sequencecount sequencematch simplelinearregression skewpop skewsamp stddevpop stddevsamp sumcount sumkahan
			summap sumwithoverflow topk topkweighted uniq uniqcombined uniqcombined64 uniqexact uniqhll12 uniqtheta
			uniqupto varpop varsamp windowfunnel`,
		{Class: d.Window}: `
			denserank laginframe leadinframe`,
		{Class: d.Generator}: `
			arrayjoin cluster file generate_series generaterandom generateseries merge mysql numbers postgresql remote
			s3 url values view zeros`,
		{Class: d.Scalar | d.Clock}: `
			now now64 nowinblock today yesterday`,
		{Class: d.Scalar | d.Volatile}: `
			arrayshuffle currentdatabase currentuser dictget dictgetordefault dictgetornull dicthas generateuuidv4
			generateuuidv7 hostname rand rand32 rand64 randcanonical randconstant randnormal randomstring randuniform
			timezone version`,
	}
}
